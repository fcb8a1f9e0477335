#!/usr/bin/env node
import { build, isBuilt, setUp } from './set-up.js';

if (!isBuilt()) {
  await setUp(build);
}
await import('@banksman/cli');
