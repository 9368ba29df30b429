// The module of `pp.show`'s anywidget, whose other half is python/src/parzen_playground/_widget.py.
// A notebook saves it with every widget, so it only gets the single file by message and runs that in a frame.

import { expose } from 'comlink';
import type { Compared, News, NotebookApi } from './notebook.ts';

type FromKernel =
  | { kind: 'page'; html: string }
  | { kind: 'update'; since: string | null; revision: string | null; json: string; isFlexible?: boolean }
  | { kind: 'compared'; summaries: string[] }
  | { kind: 'problem'; text: string }
  | { kind: 'moved'; token: string; problem: string | null }
  | { kind: 'paused' };

type ToKernel =
  | { kind: 'hello'; revision: string | null; needsPage: boolean }
  | { kind: 'move'; ranges: string }
  | { kind: 'gone' };

interface Traits {
  /** Tells one build of the page from another. */
  build: string;
  height: number;
  /** The summary as the address of an image, where the notebook has no output of its own for it. */
  picture: string;
  /** The class of that output, where it has. */
  picture_class: string;
}

interface Model {
  get<Name extends keyof Traits>(name: Name): Traits[Name];
  on(event: 'msg:custom', hear: (message: FromKernel) => void): void;
  on(event: 'change:picture', hear: () => void): void;
  send(message: ToKernel & { token: string }): void;
}

const PAGE_PATIENCE_MS = 3000;

/** Once the updates that are kept have grown by this much, the whole study is asked for in their place. */
const MOST_LOGGED = 20_000_000;

/** A value that is waited for. */
interface Awaited<T> {
  value?: T;
  arrived: Promise<T>;
  give(value: T): void;
}

function awaited<T>(): Awaited<T> {
  let resolve: (value: T) => void;
  const box: Awaited<T> = {
    arrived: new Promise((given) => {
      resolve = given;
    }),
    give(value) {
      box.value = value;
      resolve(value);
    },
  };
  return box;
}

type SharedPage = Awaited<string> & { isAskedFor?: boolean };

/** Each widget loads this module anew, so they meet on the window. */
function sharedPage(build: string): SharedPage {
  const pages = globalThis as Record<symbol, SharedPage | undefined>;
  const key = Symbol.for(`parzen-playground ${build}`);
  pages[key] ??= awaited();
  return pages[key];
}

/** Hears the kernel for as long as the widget lives, since a view may be drawn later, or twice. */
class Kernel {
  readonly page: SharedPage;
  readonly study = awaited<true>();
  views = 0;
  compared?: Compared;
  /** They stay text, since a choice of 1.0 would reach the frame as 1. */
  private log: { revision: string | null; json: string }[] = [];
  private logged = 0;
  private status?: string;
  private problem?: string;
  private isFlexible?: boolean;
  private isCatchingUp = false;
  private readonly moves = new Map<string, (problem?: string) => void>();

  constructor(private readonly model: Model) {
    this.page = sharedPage(model.get('build'));
    model.on('msg:custom', (message) => this.hear(message));
  }

  /** The token that it returns tells the message from others, since the kernel may get it twice. */
  send(message: ToKernel): string {
    const token = Math.random().toString(36);
    this.model.send({ ...message, token });
    return token;
  }

  greet(needsPage: boolean): void {
    const revision = this.isCatchingUp ? null : (this.log.at(-1)?.revision ?? null);
    this.send({ kind: 'hello', revision, needsPage });
  }

  news(since: string | undefined): News {
    const known = since === undefined ? -1 : this.log.findLastIndex(({ revision }) => revision === since);
    const updates = this.log.slice(known + 1).map(({ json }) => json);
    return {
      updates: this.status ? [...updates, this.status] : updates,
      problem: this.problem,
      isFlexible: this.isFlexible,
    };
  }

  move(ranges: string): Promise<string | undefined> {
    return new Promise((resolve) => this.moves.set(this.send({ kind: 'move', ranges }), resolve));
  }

  private hear(message: FromKernel): void {
    if (message.kind === 'page') this.page.give(message.html);
    else if (message.kind === 'update') this.take(message);
    else if (message.kind === 'compared')
      this.compared = { summaries: message.summaries, count: (this.compared?.count ?? 0) + 1 };
    else if (message.kind === 'problem') this.problem = message.text;
    else if (message.kind === 'moved') this.moves.get(message.token)?.(message.problem ?? undefined);
    // The last view in another window has gone.
    else if (this.views > 0) this.greet(false);
  }

  private take({ since, revision, json, isFlexible }: Extract<FromKernel, { kind: 'update' }>): void {
    [this.problem, this.isFlexible] = [undefined, isFlexible];
    if (since === null) {
      [this.log, this.logged, this.status, this.isCatchingUp] = [[{ revision, json }], 0, undefined, false];
      this.study.give(true);
      return;
    }
    const follows = since === this.log.at(-1)?.revision;
    if (follows && revision === since) this.status = json;
    else if (follows) {
      this.log.push({ revision, json });
      [this.logged, this.status] = [this.logged + json.length, undefined];
    }
    if (this.isCatchingUp || (follows && this.logged < MOST_LOGGED)) return;
    this.isCatchingUp = true;
    if (this.views > 0) this.greet(false);
  }
}

/** Every notebook names its themes differently, but a dark one has light text. */
function themeAround(element: HTMLElement, pixel: CanvasRenderingContext2D | null): 'light' | 'dark' {
  if (!pixel) return 'light';
  pixel.fillStyle = getComputedStyle(element).color;
  pixel.fillRect(0, 0, 1, 1);
  return pixel.getImageData(0, 0, 1, 1).data[1] > 128 ? 'dark' : 'light';
}

function frameFor(html: string, height: number): HTMLIFrameElement {
  const frame = document.createElement('iframe');
  // Without an origin, nothing in the page can reach the notebook, which runs code.
  frame.sandbox.value =
    'allow-scripts allow-forms allow-downloads allow-modals allow-popups allow-popups-to-escape-sandbox';
  frame.style.cssText = `display:block;box-sizing:border-box;width:100%;height:${height}px;border:1px solid #8884;border-radius:8px`;
  const [name, title, allow] = ['parzen-notebook', 'Parzen Playground', 'clipboard-write *; fullscreen *'];
  return Object.assign(frame, { name, title, allow, srcdoc: html });
}

function placeholder(model: Model): HTMLElement[] {
  const words = document.createElement('p');
  words.textContent =
    'Waiting for the kernel to send the playground. If it has restarted, run this cell again.';
  const picture = Object.assign(new Image(), { alt: 'The result of the study' });
  picture.style.maxWidth = '100%';
  const draw = (): void => {
    picture.hidden = !model.get('picture');
    if (!picture.hidden) picture.src = model.get('picture');
  };
  draw();
  model.on('change:picture', draw);
  return [words, picture];
}

function render(kernel: Kernel, model: Model, element: HTMLElement): () => void {
  const { page } = kernel;
  const shown = new AbortController();
  element.replaceChildren(...placeholder(model));
  void Promise.all([page.arrived, kernel.study.arrived]).then(([html]) => {
    if (shown.signal.aborted) return;
    const frame = frameFor(html, model.get('height'));
    const pixel = document.createElement('canvas').getContext('2d', { willReadFrequently: true });
    const api: NotebookApi = {
      theme: () => themeAround(element, pixel),
      news: (since) => kernel.news(since),
      compared: (known) => (kernel.compared?.count === known ? undefined : kernel.compared),
      move: (ranges) => kernel.move(ranges),
    };
    // A frame loads again whenever the notebook moves its cell, and then sends a new port.
    const connect = ({ source, ports: [port] }: MessageEvent): void => {
      if (port && source === frame.contentWindow) expose(api, port);
    };
    addEventListener('message', connect, { signal: shown.signal });
    const style = document.createElement('style');
    style.textContent = `.${model.get('picture_class')}{display:none!important}`;
    element.replaceChildren(frame, style);
  });

  kernel.views++;
  const isFirst = !page.value && !page.isAskedFor;
  page.isAskedFor = true;
  kernel.greet(isFirst);
  // The widget that asked first may have had no kernel behind it.
  const timer = setTimeout(() => page.value || isFirst || kernel.greet(true), PAGE_PATIENCE_MS);
  return () => {
    shown.abort();
    clearTimeout(timer);
    element.replaceChildren();
    if (--kernel.views === 0) kernel.send({ kind: 'gone' });
  };
}

export default function widget(): object {
  let kernel: Kernel;
  return {
    initialize({ model }: { model: Model }): void {
      kernel = new Kernel(model);
    },
    render: ({ model, el }: { model: Model; el: HTMLElement }) => render(kernel, model, el),
  };
}
