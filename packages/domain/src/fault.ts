import { z } from 'zod';

export const FAULT_KINDS = ['offline', 'not_seeing', 'view_changed'] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

export const FAULT_NAMES: Record<FaultKind, string> = {
  offline: 'Offline',
  not_seeing: 'Not seeing',
  view_changed: 'View changed, check zones',
};

/** A time in which a camera did not watch what it should. */
export const faultSchema = z.object({
  id: z.uuid(),
  cameraId: z.uuid(),
  cameraName: z.string(),
  kind: z.enum(FAULT_KINDS),
  message: z.string(),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().nullable(),
});
export type Fault = z.infer<typeof faultSchema>;

export interface OpenFault extends Pick<Fault, 'kind' | 'message'> {
  /** In epoch seconds. */
  since: number;
}
