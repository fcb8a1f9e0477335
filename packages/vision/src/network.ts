import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { Box, Frame } from '@banksman/domain';
import type { InferenceSession, Tensor } from 'onnxruntime-node';

const require = createRequire(import.meta.url);
// ONNX Runtime reads this as it loads, so it cannot be imported before this line.
process.env.ORT_DISABLE_TELEMETRY = '1';
const runtime: typeof import('onnxruntime-node') = require('onnxruntime-node');

// A provider that fails to load also throws, and is then replaced: its log line would only alarm.
runtime.env.logLevel = 'fatal';

export type Provider = 'cuda' | 'cpu';

const ERRORS_ONLY = 3;
const NAME_LENGTH = 16;

/** One model's ONNX graph. Each takes a frame, and some take one more input. */
export class Network {
  readonly provider: Provider;
  /** Tells its weights from any others. */
  readonly name: string;
  readonly #session: InferenceSession;

  private constructor(session: InferenceSession, provider: Provider, name: string) {
    this.name = name;
    this.#session = session;
    this.provider = provider;
  }

  /** Loads on CUDA where that works, and otherwise on the CPU. */
  static async load(path: string, threads: number): Promise<Network> {
    const graph = await readFile(path);
    const name = createHash('sha256').update(graph).digest('hex').slice(0, NAME_LENGTH);
    const open = async (provider: Provider) => {
      const session = await runtime.InferenceSession.create(graph, {
        executionProviders: [provider],
        intraOpNumThreads: threads,
        logSeverityLevel: ERRORS_ONLY,
        extra: { session: { intra_op: { allow_spinning: '0' } } },
      });
      return new Network(session, provider, name);
    };
    return open('cuda').catch(() => open('cpu'));
  }

  /** Whether the graph has an input or output of this name. */
  has(name: string): boolean {
    return [...this.#session.inputNames, ...this.#session.outputNames].includes(name);
  }

  close(): Promise<void> {
    return this.#session.release();
  }

  /** Returns a function that gives each output's values by its name. */
  async run(frame: Frame, inputs: Record<string, Tensor>): Promise<(name: string) => Float32Array> {
    const image = new runtime.Tensor('uint8', frame.pixels, [1, frame.height, frame.width, 3]);
    const outputs = await this.#session.run({ image, ...inputs });
    return (name) => outputs[name]?.data as Float32Array;
  }
}

export function integers(values: number[]): Tensor {
  return new runtime.Tensor('int64', values);
}

export function boxRows(boxes: Box[]): Tensor {
  return new runtime.Tensor('float32', boxes.flat(), [boxes.length, 4]);
}

export function boxAt(values: Float32Array, row: number): Box {
  const [x = 0, y = 0, width = 0, height = 0] = values.subarray(row * 4, row * 4 + 4);
  return [x, y, width, height];
}
