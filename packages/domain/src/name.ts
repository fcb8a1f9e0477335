import { z } from 'zod';

export const MAX_NAME_LENGTH = 100;

/** The name that a user gives to a thing, such as a camera. */
export function nameSchema(thing: string) {
  return z
    .string()
    .trim()
    .min(1, `give the ${thing} a name`)
    .max(MAX_NAME_LENGTH)
    .regex(/^\P{Cc}*$/u, 'a name cannot hold control characters');
}
