import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '../../core/errors.ts';
import { counted, toJson } from '../../core/format.ts';
import { experimentToJson } from '../../experiment/file.ts';
import { EXPERIMENT, STUDIES, UPDATES, type Update } from '../../formats/following.ts';
import { NoTrialsYet } from '../../formats/optuna/import-study.ts';
import {
  latestCopyOf,
  type Source,
  type StudyEntry,
  type StudySummary,
} from '../../formats/optuna/stored-study.ts';
import { quoted } from '../../formats/optuna/wording.ts';
import { EmptyWithoutWal } from '../../formats/sqlite/read-studies.ts';
import { type InputOptions, pickStudy, refuseTableFlags } from '../input.ts';
import { withoutPasswords } from '../passwords.ts';
import { tell } from '../terminal.ts';
import { Follower, NoSuchStudy, type ReadResult } from './follower.ts';

export interface Reply {
  status: number;
  json: string;
}

interface NamedReadResult extends ReadResult {
  name: string;
  problem?: string;
}

/** After this long, the trials that are known are answered with, and the reading goes on. */
const SLOW_MS = 4000;

/** Listing the studies counts all their trials, so it is done less often than following one. */
const LIST_EVERY_MS = 3000;

function sentenceOf(error: unknown): string {
  const text =
    error instanceof NoTrialsYet ? 'the study has no trials yet' : withoutPasswords(messageOf(error));
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

/** What `parzen FILE` answers about a storage that may be growing. */
export class ServedStorage {
  private readonly follower: Follower;
  /** The study that is meant where none is named. */
  private usual?: string;
  /** What the terminal has been told: the problem of each study that has one. */
  private readonly told = { problems: new Map<string, string>(), replacements: 0 };
  private readonly listing = { at: -Infinity, studies: [] as StudySummary[] };

  private constructor(
    private readonly source: Source,
    private readonly options: InputOptions,
  ) {
    refuseTableFlags(options);
    this.usual = options.study;
    this.follower = new Follower(source, options);
  }

  /** Refuses a storage that cannot be read. One that has no trials yet is waited for. */
  static async start(source: Source, options: InputOptions): Promise<ServedStorage> {
    const served = new ServedStorage(source, options);
    await served.firstLook().catch((error: unknown) => {
      if (error instanceof EmptyWithoutWal) return tell(`Waiting: ${error.message}.`);
      served.close();
      throw error;
    });
    return served;
  }

  private async firstLook(): Promise<void> {
    const studies = await this.follower.studies();
    if (this.options.study === undefined && studies.length !== 1) {
      const next = studies.length > 0 ? 'Choose one in the page' : 'The page will show the first to come';
      return tell(`${counted(studies.length, 'study', 'studies')} in ${this.source.label}. ${next}.`);
    }
    this.usual = (await pickStudy(studies, this.options.study)).name;
    const { study, error } = await this.follower.look(this.usual);
    if (error instanceof EmptyWithoutWal || (error && !(error instanceof NoTrialsYet))) throw error;
    tell(
      `Following ${quoted(this.usual)}: ${counted(study.latest?.experiment.trials.length ?? 0, 'trial')} so far.`,
    );
    for (const note of study.latest?.notes ?? []) tell(note);
  }

  close(): void {
    this.follower.close();
  }

  /** Undefined for a path that is not its own. */
  reply(path: string, query: URLSearchParams): Promise<Reply> | undefined {
    const name = query.get('study') ?? undefined;
    const routes = new Map([
      [`/${EXPERIMENT}`, () => this.experiment(name)],
      [`/${UPDATES}`, async () => toJson(await this.update(name, query.get('since') ?? undefined))],
      [`/${STUDIES}`, async () => toJson(await this.summaries())],
    ]);
    return routes
      .get(path)?.()
      .then(
        (json) => ({ status: 200, json }),
        (error: unknown) => ({
          status: error instanceof NotServed ? 404 : error instanceof Undecided ? 409 : 503,
          json: toJson({ error: sentenceOf(error) }),
        }),
      );
  }

  private isServed(name: string): boolean {
    return name === (this.options.study ?? name);
  }

  private async summaries(): Promise<StudySummary[]> {
    return (await this.follower.list()).filter(({ name }) => this.isServed(name));
  }

  /** From the last list, so that no update waits for the next. */
  private copyOf(name: string): string | undefined {
    const { listing } = this;
    if (performance.now() - listing.at > LIST_EVERY_MS) {
      listing.at = performance.now();
      this.follower.studies().then(
        (studies) => Object.assign(listing, { studies }),
        () => undefined,
      );
    }
    return latestCopyOf(name, listing.studies)?.name;
  }

  private async usualStudy(): Promise<string> {
    if (this.usual !== undefined) return this.usual;
    const studies = await this.follower.studies();
    if (studies.length === 0) throw new InputError(`there is no study in ${this.source.label} yet`);
    if (studies.length > 1) throw new Undecided(studies);
    this.usual = studies[0].name;
    return this.usual;
  }

  /** A script that is started afresh may well give its study a new name, as Optuna does by default. */
  private async lookAt(named: string | undefined): Promise<NamedReadResult> {
    if (named !== undefined && !this.isServed(named))
      throw new NotServed(
        'the command serves only the study that --study names; start it again without that flag',
      );
    const look = await this.look(named ?? (await this.usualStudy()));
    if ((named ?? this.options.study) !== undefined || !(look.error instanceof NoSuchStudy)) return look;
    const studies = await this.follower.studies();
    if (studies.length !== 1 || studies[0].trials === 0) return look;
    this.usual = studies[0].name;
    return this.look(this.usual);
  }

  private async look(name: string): Promise<NamedReadResult> {
    const study = this.follower.known(name);
    const timer = new AbortController();
    const slow = async (): Promise<ReadResult> => {
      await sleep(SLOW_MS, undefined, { signal: timer.signal });
      return { study, error: new InputError(`there is no answer yet from ${this.source.label}`) };
    };
    const look = await Promise.race([this.follower.look(name), ...(study.latest ? [slow()] : [])]);
    timer.abort();
    const problem = look.error === undefined ? undefined : sentenceOf(look.error);
    if (study.latest) this.tellChanges(name, problem);
    return { ...look, name, problem };
  }

  private tellChanges(name: string, problem: string | undefined): void {
    const { told, follower } = this;
    if (problem && problem !== told.problems.get(name))
      tell(`${problem} The trials so far stay, and following will resume.`);
    if (problem) return void told.problems.set(name, problem);
    if (told.replacements !== follower.replacements)
      tell(`The study in ${this.source.label} was replaced, and has been read again.`);
    told.replacements = follower.replacements;
    if (told.problems.delete(name)) tell(`Following ${quoted(name)} again.`);
  }

  private async experiment(name: string | undefined): Promise<string> {
    const { study, error, problem } = await this.lookAt(name);
    if (!study.latest) throw error;
    return experimentToJson({
      ...study.latest.experiment,
      ...(problem && { notes: [`${problem} Newer trials may be missing.`] }),
    });
  }

  async update(named: string | undefined, since: string | undefined): Promise<Update> {
    const { label: source } = this.source;
    const mayChoose = this.options.study === undefined || (named !== undefined && !this.isServed(named));
    try {
      const { name, study, problem } = await this.lookAt(named);
      const { replacements } = this.follower;
      return {
        source,
        study: name,
        mayChoose,
        copy: problem ? undefined : this.copyOf(name),
        revision: study.revision,
        delta: study.deltaSince(since),
        problem,
        replacements,
      };
    } catch (error) {
      const problem = error instanceof Undecided ? undefined : sentenceOf(error);
      return { source, mayChoose, replacements: 0, problem };
    }
  }
}

class NotServed extends InputError {}

class Undecided extends InputError {
  constructor(studies: StudyEntry[]) {
    super(
      `there are several studies; add ?study=NAME with one of ${studies.map(({ name }) => quoted(name)).join(', ')}`,
    );
  }
}
