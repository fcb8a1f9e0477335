import { z } from 'zod';

export const ROLES = ['admin', 'operator', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

export const MIN_PASSWORD_LENGTH = 10;

/** Whoever is behind a session or an API token. */
export const callerSchema = z.object({ name: z.string(), role: z.enum(ROLES) });
export type Caller = z.infer<typeof callerSchema>;

export const loginSchema = z.object({
  name: z
    .string()
    .trim()
    .min(1)
    .max(100)
    .regex(/^\P{Cc}*$/u),
  password: z.string().max(1000),
});

export const setupSchema = loginSchema.extend({
  token: z.string().max(200).describe('From the link that `banksman start` prints'),
  password: loginSchema.shape.password.min(
    MIN_PASSWORD_LENGTH,
    `use at least ${MIN_PASSWORD_LENGTH} characters`,
  ),
});
