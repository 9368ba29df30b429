import { randomUUID } from 'node:crypto';
import * as z from 'zod/mini';
import { InputError, messageOf } from '../../core/errors.ts';
import { toJson } from '../../core/format.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { directionsSchema, trialNumber } from '../../core/schema/study.ts';
import { deltaTo } from '../../experiment/delta.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { inMemory } from '../../formats/bytes.ts';
import type { Update } from '../../formats/following.ts';
import { type JournalStudy, journalStudy, journalTrial } from '../../formats/journal/replay.ts';
import { openFile, storage } from '../../formats/open.ts';
import { setupSchema, withSetup } from '../../formats/optuna/known-setup.ts';
import { setStudyAttribute } from '../../formats/optuna/records.ts';
import type { Source, Storage, StoredStudy, StudyEntry } from '../../formats/optuna/stored-study.ts';
import { ServedStorage } from '../follow/served-storage.ts';
import { readExperiment, readOpened } from '../input.ts';
import { withoutPasswords } from '../passwords.ts';
import { sourceOf } from '../storages/source.ts';

const text = z.optional(z.string());
const texts = z.optional(z.array(z.string()));

/** With neither a `file` nor a `table`, the study comes as news. */
const readSchema = z.strictObject({
  file: text,
  /** The environment variables that a database's driver reads. */
  variables: z._default(z.record(z.string(), z.string()), {}),
  /** As CSV. */
  table: text,
  options: z.prefault(
    z.strictObject({
      study: text,
      assume: texts,
      dropRunning: z.optional(z.boolean()),
      sheet: text,
      value: text,
      params: text,
      direction: text,
      range: texts,
      scale: texts,
      type: texts,
    }),
    {},
  ),
});

const newsSchema = z.strictObject({
  /** It begins the study anew. */
  study: z.optional(z.strictObject({ name: z.string(), directions: directionsSchema })),
  attributes: z._default(z.record(z.string(), z.unknown()), {}),
  setup: z.optional(setupSchema),
  trials: z._default(z.array(z.looseObject({ number: trialNumber })), []),
});

const updateSchema = z.strictObject({ since: z.nullish(z.string()), study: z.nullish(z.string()) });

/** A study object of the other program, as a storage that holds only it. */
class SentStudy implements Source, Storage {
  readonly label = 'Python';
  private owner?: JournalStudy;
  private setup?: z.output<typeof setupSchema>;
  private latest?: StoredStudy;

  take({ study, attributes, setup, trials }: z.output<typeof newsSchema>): void {
    if (study) this.owner = journalStudy(study.name, study.directions);
    const owner = this.begun();
    this.setup = setup ?? this.setup;
    this.latest = undefined;
    for (const [key, value] of Object.entries(attributes)) setStudyAttribute(owner.study, key, value);
    for (const record of trials) {
      try {
        if (record.number > owner.study.trials.length) throw new Error('send the trials in order');
        owner.study.trials[record.number] = journalTrial(owner, record.number, record);
      } catch (error) {
        throw new InputError(`trial ${record.number} cannot be read: ${messageOf(error)}`);
      }
    }
  }

  async open(): Promise<Storage> {
    return this;
  }

  async studies(): Promise<StudyEntry[]> {
    const { name, trials } = this.begun().study;
    return [{ name, trials: trials.length, read: async () => this.read() }];
  }

  close(): void {}

  private read(): StoredStudy {
    const { study } = this.begun();
    this.latest ??= this.setup ? withSetup(study, this.setup) : { ...study };
    return this.latest;
  }

  private begun(): JournalStudy {
    if (!this.owner) throw new InputError('no study has been sent; send {"op": "news", "study": …} first');
    return this.owner;
  }
}

/** The study that the other program looks at: one of its objects, a storage, a file or a table. */
export class Reading {
  private asked = parseWith(readSchema, {});
  private readonly sent = new SentStudy();
  private served?: ServedStorage;
  /** What is not followed has only this revision. */
  private revision = randomUUID();

  open(request: unknown): object {
    this.close();
    this.asked = parseWith(readSchema, request);
    this.revision = randomUUID();
    Object.assign(process.env, this.asked.variables);
    return {};
  }

  news(request: unknown): object {
    this.sent.take(parseWith(newsSchema, request));
    return {};
  }

  /** As it stands now. What the import assumed or left out is told. */
  experiment(): Promise<Experiment> {
    const { file, table, options } = this.asked;
    return this.discreetly(async () => {
      if (file !== undefined) return readExperiment(file, options);
      if (table === undefined) return readOpened(storage(await this.sent.studies()), options);
      const bytes = new TextEncoder().encode(table);
      return readOpened(await openFile({ name: 'DataFrame', file: inMemory(bytes) }), options);
    });
  }

  async update(request: unknown): Promise<{ revision?: string; json: string }> {
    const { since, study } = parseWith(updateSchema, request);
    const update = await this.updateSince(since ?? undefined, study ?? undefined);
    return { revision: update.revision, json: toJson(update) };
  }

  updateSince(since?: string, name?: string): Promise<Update> {
    return this.discreetly(() => this.look(since, name));
  }

  close(): void {
    this.served?.close();
    this.served = undefined;
  }

  private async look(since: string | undefined, name: string | undefined): Promise<Update> {
    const { file, table, options } = this.asked;
    if (!this.served && table === undefined && since !== this.revision) {
      const source = file === undefined ? this.sent : sourceOf(file);
      this.served = source && (await ServedStorage.start(source, options));
    }
    if (this.served) {
      const update = await this.served.update(name, since);
      return file === undefined ? { ...update, mayChoose: false } : update;
    }
    const { revision } = this;
    const delta = since === revision ? undefined : deltaTo(await this.experiment());
    return { source: 'Python', mayChoose: false, replacements: 0, revision, delta };
  }

  /** A refusal may quote a mistyped URL, and a notebook saves what it shows. */
  private async discreetly<T>(read: () => Promise<T>): Promise<T> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(withoutPasswords(error.message, [this.asked.file ?? '']));
    }
  }
}
