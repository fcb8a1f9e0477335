import { spawn } from 'node:child_process';
import { Installation } from '@banksman/db';
import { DataFolder } from '@banksman/service';
import { io } from 'socket.io-client';
import { expect, vi } from 'vitest';
import { BIN, banksman, ENVIRONMENT } from './command.ts';
import { descendantsOf, end } from './processes.ts';

/** A running `banksman start`, used as its users would use it. */
export class Product {
  output = '';
  #sockets = [];

  static async start(dataDir, { words = [], env = {} } = {}) {
    const product = new Product();
    product.dataDir = dataDir;
    product.child = spawn(
      process.execPath,
      [BIN, 'start', '--data-dir', dataDir, '--port', '0', ...words],
      {
        env: { ...ENVIRONMENT, BANKSMAN_WORKERS: '1', ...env },
      },
    );
    product.link = await new Promise((resolve, reject) => {
      product.child.stderr.on('data', (text) => {
        product.output += text;
      });
      product.child.stdout.on('data', (text) => {
        product.output += text;
        resolve(/http\S+/.exec(text)?.[0]);
      });
      product.child.on('close', () => reject(new Error(`banksman start ended: ${product.output}`)));
    });
    product.origin = new URL(product.link).origin;
    product.token = await product.createToken('admin');
    return product;
  }

  async createToken(role) {
    return (
      await banksman(['token', 'create', '--role', role, '--data-dir', this.dataDir])
    ).stdout.trim();
  }

  fetch(path, { method = 'GET', body, token = this.token, headers } = {}) {
    const isJson = body && !Buffer.isBuffer(body);
    return fetch(this.origin + path, {
      method,
      body: isJson ? JSON.stringify(body) : body,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(isJson && { 'content-type': 'application/json' }),
        ...headers,
      },
    });
  }

  async get(path) {
    return (await this.fetch(`/api/v1${path}`)).json();
  }

  /** The answer's JSON, if it has any. */
  async send(method, path, body) {
    return (await this.fetch(`/api/v1${path}`, { method, body })).json().catch(() => undefined);
  }

  async bytes(url) {
    const response = await this.fetch(url);
    expect(response.status, url).toBe(200);
    return Buffer.from(await response.arrayBuffer());
  }

  addCamera(name, url, more = {}) {
    return this.send('POST', '/cameras', { name, url, ...more });
  }

  /** Waits for an export, and returns its MP4. */
  async export(what, timeout = 120_000) {
    const { id, message } = await this.send('POST', '/exports', what);
    expect(message).toBeUndefined();
    const finished = async () => {
      const task = await this.get(`/exports/${id}`);
      return ['done', 'failed'].includes(task.state) && task;
    };
    const { problem, fileUrl } = await vi.waitUntil(finished, { timeout, interval: 200 });
    expect(problem).toBeNull();
    return this.bytes(fileUrl);
  }

  async violationsOf(camera) {
    return (await this.get(`/violations?cameraId=${camera.id}`)).items;
  }

  async metric(name, camera) {
    const text = await (await this.fetch('/metrics')).text();
    return Number(new RegExp(`^${name}\\{camera="${camera.id}"\\} (\\S+)$`, 'm').exec(text)?.[1]);
  }

  /** Resolves once connected, with the `violation` events gathering in `violations`. */
  listen(options = { auth: { token: this.token } }) {
    const socket = io(this.origin, { forceNew: true, ...options });
    this.#sockets.push(socket);
    const violations = [];
    socket.on('violation', (violation) => violations.push(violation));
    return new Promise((resolve, reject) => {
      socket.on('connect', () => resolve({ socket, violations })).on('connect_error', reject);
    });
  }

  async query(run) {
    const installation = await Installation.open(new DataFolder(this.dataDir), undefined);
    return run(installation.sql).finally(() => installation.close());
  }

  processes() {
    return descendantsOf(this.child.pid);
  }

  async stop(signal = 'SIGINT') {
    for (const socket of this.#sockets) {
      socket.close();
    }
    await end(this.child, signal);
  }
}
