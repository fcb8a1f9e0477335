import type { Camera } from './camera.ts';
import type { CheckedPerson } from './demand.ts';
import type { Fault } from './fault.ts';
import type { Size } from './frame.ts';
import type { Violation } from './violation.ts';

/** A camera's latest frame, and the people in it in the camera's pixels. */
export interface LivePicture<Bytes = Uint8Array> extends Size {
  cameraId: string;
  /** When the frame arrived, in epoch seconds. */
  time: number;
  people: CheckedPerson[];
  jpeg: Bytes;
}

/** What the server sends over socket.io. */
export interface ServerEvents<Bytes = Uint8Array> {
  violation: (violation: Violation) => void;
  violationErased: (violationId: string) => void;
  fault: (fault: Fault) => void;
  camera: (camera: Camera) => void;
  cameraRemoved: (cameraId: string) => void;
  /** The next picture of this camera comes once `received` is called. */
  picture: (picture: LivePicture<Bytes>, received: () => void) => void;
}

export interface ClientEvents {
  /** Asks for the live pictures of these cameras, in place of any asked for before. */
  watch: (cameraIds: string[]) => void;
}
