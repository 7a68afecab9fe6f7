// The package's functions, as calls to the worker that runs them.
import type { Call, Functions, Reply } from './worker';

const worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
const waiting = new Map<number, (reply: Reply) => void>();
let serial = 0;

worker.addEventListener('message', ({ data }: MessageEvent<Reply>) => waiting.get(data.serial)?.(data));

async function call(name: keyof Functions, args: unknown[]): Promise<unknown> {
  serial += 1;
  worker.postMessage({ serial, name, args } satisfies Call);
  const reply = await new Promise<Reply>((resolve) => waiting.set(serial, resolve));
  waiting.delete(reply.serial);
  if (reply.error !== undefined) throw new Error(reply.error);
  return reply.result;
}

export const engine = new Proxy({} as Functions, {
  get:
    (_, name: keyof Functions) =>
    (...args: unknown[]) =>
      call(name, args),
});
