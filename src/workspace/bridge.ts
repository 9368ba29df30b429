import { proxy, type Remote, wrap } from 'comlink';
import type { Listener } from '../worker/progress.ts';

/** What a call rejects with when its worker is killed on purpose. */
export class Killed extends Error {}

/** `hear` makes a function fit to be sent as the listener of a slow job. It is heard until the call ends. */
export type Question<Api, T> = (
  api: Remote<Api>,
  hear: <News>(listener: Listener<News>) => Listener<News>,
) => Promise<T>;

interface Live<Api> {
  worker: Worker;
  api: Remote<Api>;
  waiting: Set<(reason: Error) => void>;
}

/** A worker that starts on the first call, and starts afresh after it was killed or has crashed. */
export class WorkerBridge<Api> {
  private live?: Live<Api>;

  constructor(private readonly spawn: () => Worker) {}

  call<T>(ask: Question<Api, T>): Promise<T> {
    this.live ??= this.start();
    const { api, waiting } = this.live;
    return new Promise<T>((resolve, reject) => {
      waiting.add(reject);
      ask(api, (listener) => proxy((news) => waiting.has(reject) && listener(news)))
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });
  }

  get busy(): boolean {
    return Boolean(this.live?.waiting.size);
  }

  kill(reason: Error = new Killed('The computation was stopped.')): void {
    this.live?.worker.terminate();
    for (const reject of this.live?.waiting ?? []) reject(reason);
    this.live?.waiting.clear();
    this.live = undefined;
  }

  private start(): Live<Api> {
    const worker = this.spawn();
    worker.addEventListener('error', (event) => {
      this.kill(
        new Error(`The background worker failed (${event.message ?? 'it could not be loaded'}). Try again.`),
      );
    });
    return { worker, api: wrap<Api>(worker), waiting: new Set() };
  }
}
