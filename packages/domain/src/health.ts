import { z } from 'zod';

export const healthSchema = z.object({
  ready: z.boolean(),
  waitingFor: z.array(z.string()).describe('The parts that are not running'),
  provider: z.string().nullable().describe('What the models run on: `cpu` or `cuda`'),
});
export type Health = z.infer<typeof healthSchema>;
