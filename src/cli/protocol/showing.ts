import * as z from 'zod/mini';
import { compare, countProblem } from '../../analysis/compare/comparison.ts';
import { summarise } from '../../analysis/compare/summary.ts';
import { InputError } from '../../core/errors.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { withDelta } from '../../experiment/delta.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { blankExperiment } from '../../experiment/readiness.ts';
import { FRESH_VIEW_STATE } from '../../experiment/view-state.ts';
import type { Update } from '../../formats/following.ts';
import { withContents } from '../../formats/standalone.ts';
import { comparisonPicture } from '../../report/comparison.ts';
import { summaryPicture } from '../../report/summary-picture.ts';
import { blankFile } from '../site.ts';
import type { Reading } from './reading.ts';

const comparisonSchema = z.strictObject({ as: z.enum(['picture', 'page']), summaries: z.array(z.string()) });

/** What Python's `show` makes of a study besides following it. Each is sent only when the study has changed. */
export class Showing {
  private experiment?: Experiment;
  private revision?: string;
  private isBegun = false;

  /** For a saved notebook. */
  picture(reading: Reading): Promise<object> {
    return this.ifChanged(reading, (study) => (study ? summaryPicture(study) : {}));
  }

  /** For the user's own browser, so it has every attribute. */
  page(reading: Reading): Promise<object> {
    return this.ifChanged(reading, (experiment) => ({
      html: withContents(blankFile(), { experiment, viewState: FRESH_VIEW_STATE }),
    }));
  }

  /** Of several studies, each has a session of its own, and is first asked for this. */
  summary(reading: Reading): Promise<object> {
    return this.ifChanged(reading, (study, { study: name, source }) => {
      const shown = study ?? { ...blankExperiment(), title: name };
      return { summary: JSON.stringify(summarise(shown, name === undefined ? undefined : source)) };
    });
  }

  /** The picture or the page of several studies, of which this is the first. */
  comparison(request: unknown): object {
    const { as, summaries: compared } = parseWith(comparisonSchema, request);
    const problem = countProblem(compared.length);
    if (problem) throw new InputError(`${problem}; pass fewer`);
    if (as === 'picture')
      return { ...comparisonPicture(compare(compared.map((json) => JSON.parse(json)))), compared };
    const { experiment } = this;
    return { html: withContents(blankFile(), { experiment, viewState: FRESH_VIEW_STATE, compared }) };
  }

  private async ifChanged(
    reading: Reading,
    make: (study: Experiment | undefined, update: Update) => object,
  ): Promise<object> {
    const update = await reading.updateSince(this.revision);
    const { delta, revision, study, problem } = update;
    // Reading it outright refuses a storage of several studies, and lists them.
    if (revision === undefined && problem === undefined) await reading.experiment();
    if (delta) this.experiment = withDelta(this.experiment?.trials ?? [], delta);
    const made = delta || !this.isBegun ? make(this.experiment, update) : {};
    [this.revision, this.isBegun] = [revision, true];
    return { ...made, mayGrow: study !== undefined || !this.experiment };
  }
}
