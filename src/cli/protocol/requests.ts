import * as z from 'zod/mini';
import { version } from '../../../package.json';
import { InputError } from '../../core/errors.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { type Channel, PROTOCOL } from './channel.ts';
import { check, fix, report } from './checking.ts';
import { copiedMove, FlexibleStudy } from './flexible-study.ts';
import { Reading } from './reading.ts';
import { Sampling } from './sampling.ts';
import { presetSteps, SharedPlan } from './shared-plan.ts';
import { Showing } from './showing.ts';
import { tune } from './tuning.ts';

type Part = object & {
  close?(): void;
};

/** What is remembered for one object of the other program: an instance of each class, made on first use. */
class Session {
  private readonly parts = new Map<new () => Part, Part>();

  of<T extends Part>(kind: new () => T): T {
    if (!this.parts.has(kind)) this.parts.set(kind, new kind());
    return this.parts.get(kind) as T;
  }

  close(): void {
    for (const part of this.parts.values()) part.close?.();
  }
}

type Answer = (request: unknown, session: Session, channel: Channel) => object | Promise<object>;

/** Each kind of request, by its `op`. An `InputError` is answered as `{error}`. */
const ANSWERS: Record<string, Answer> = {
  hello: () => ({ protocol: PROTOCOL, version }),
  open: (request, session) => session.of(Sampling).open(request),
  propose: (request, session) => session.of(Sampling).propose(request),
  value: (request, session) => session.of(Sampling).value(request),
  check: (request, session) => check(request, session.of(Reading)),
  report,
  fix,
  'flexible-next': (request, session) => session.of(FlexibleStudy).next(request),
  'flexible-failure': (request, session) => session.of(FlexibleStudy).failure(request),
  'flexible-move': (request, session) => session.of(FlexibleStudy).byHand(request),
  'flexible-lines': (request, session) => session.of(FlexibleStudy).lines(request),
  'flexible-copy': copiedMove,
  preset: presetSteps,
  'plan-next': (request, session) => session.of(SharedPlan).next(request),
  'plan-results': (request, session) => session.of(SharedPlan).results(request),
  read: (request, session) => session.of(Reading).open(request),
  news: (request, session) => session.of(Reading).news(request),
  update: (request, session) => session.of(Reading).update(request),
  picture: (_request, session) => session.of(Showing).picture(session.of(Reading)),
  page: (_request, session) => session.of(Showing).page(session.of(Reading)),
  summary: (_request, session) => session.of(Showing).summary(session.of(Reading)),
  comparison: (request, session) => session.of(Showing).comparison(request),
  tune: (request, _session, channel) => tune(channel, request),
};

const envelopeSchema = z.object({
  session: z._default(z.int(), 0),
  forget: z._default(z.array(z.int()), []),
});

export class Sessions {
  private readonly byId = new Map<number, Session>();

  constructor(private readonly channel: Channel) {}

  answer(message: Record<string, unknown>): object | Promise<object> {
    const { op, session: _, forget: __, ...request } = message;
    const { session: id, forget } = parseWith(envelopeSchema, message);
    this.close(forget);
    if (typeof op !== 'string' || !Object.hasOwn(ANSWERS, op))
      throw new InputError(`op: must be one of ${Object.keys(ANSWERS).join(', ')}`);
    const session = this.byId.get(id) ?? new Session();
    this.byId.set(id, session);
    return ANSWERS[op](request, session, this.channel);
  }

  close(ids = [...this.byId.keys()]): void {
    for (const id of ids) {
      this.byId.get(id)?.close();
      this.byId.delete(id);
    }
  }
}
