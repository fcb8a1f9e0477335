import { type Box, ITEMS, labelsOf, type Size } from '@banksman/domain';

export const CLASSES = ['person', ...labelsOf(ITEMS)];
export type Split = 'train' | 'val' | 'test';

export interface Label {
  name: string;
  box: Box;
  /** A region in which detections are neither right nor wrong. */
  ignored: boolean;
  attributes: Record<string, unknown>;
}

export interface LabelledPicture extends Size {
  path: string;
  labels: Label[];
}

export interface LabelledSet {
  /** The classes that the set labels and the models know. */
  classes: string[];
  pictures: LabelledPicture[];
}

/** A picture as its format gives it: with the set's own class names, and not yet checked. */
export interface ListedPicture {
  path: string;
  labelFile: string;
  split: Split | undefined;
  /** The size of the picture on which the boxes were drawn, or `fractions` for YOLO's. */
  drawnOn: Partial<Size> | 'fractions';
  labels: Label[];
}

export interface Listing {
  classNames: string[];
  pictures: ListedPicture[];
}
