import { z } from 'zod';
import type { Box } from './box.ts';
import { nameSchema } from './name.ts';

export const MARKS = ['ours', 'not_ours', 'worn_wrongly'] as const;
export type Mark = (typeof MARKS)[number];

/** A uniform is used once it has this many examples, and as many counter-examples. */
export const MIN_EXAMPLES = 5;
export const MAX_MARKED = 300;
export const MAX_UNIFORMS = 50;
export const MAX_UPLOAD_MEGABYTES = 40;

/** What has been learnt of a uniform: marked garments, and the weight that each has in a vote. */
export interface Lesson {
  embedder: string;
  embeddings: number[][];
  weights: number[];
}

/** By the uniform's name. */
export type Lessons = Map<string, Lesson>;

/** A picture of one person's clothes, with their head blanked out. */
export interface Crop<Bytes = Uint8Array> {
  jpeg: Bytes;
  /** The person, in the JPEG's pixels. */
  box: Box;
}

export const newUniformSchema = z.object({ name: nameSchema('uniform') });

export const uniformSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  marked: z.record(z.enum(MARKS), z.int()),
  ready: z.boolean().describe('Whether it has enough examples to be used'),
  accuracy: z
    .number()
    .nullable()
    .describe(
      'Cross-validated, from 0 to 1. Examples and counter-examples weigh the same in total, and crops of one track or photo are held out together.',
    ),
});
export type Uniform = z.infer<typeof uniformSchema>;

/** What came of a change to a crop's mark. */
export const markedSchema = z.object({
  cropId: z.uuid(),
  mark: z.enum(MARKS).nullable(),
  uniform: uniformSchema,
});
export type Marked = z.infer<typeof markedSchema>;

export const CROP_VIEWS = ['recent', 'unsure', 'marked'] as const;
export type CropView = (typeof CROP_VIEWS)[number];

export const offeredCropSchema = z.object({
  id: z.uuid(),
  pictureUrl: z.string(),
  cameraName: z.string().nullable().describe('Null if it was uploaded'),
  takenAt: z.iso.datetime(),
  mark: z.enum(MARKS).nullable(),
  chance: z.number().nullable().describe('That it shows the uniform, once that is ready'),
});
export type OfferedCrop = z.infer<typeof offeredCropSchema>;
