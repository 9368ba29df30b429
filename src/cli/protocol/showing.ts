import { readJson } from '../../core/space/value.ts';
import { parseDelta } from '../../experiment/delta.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { FRESH_VIEW_STATE } from '../../experiment/view-state.ts';
import type { Update } from '../../formats/following.ts';
import { withContents } from '../../formats/standalone.ts';
import { summaryPicture } from '../../report/summary-picture.ts';
import { blankFile } from '../site.ts';
import type { Reading } from './reading.ts';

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

  private async ifChanged(reading: Reading, make: (study?: Experiment) => object): Promise<object> {
    const { json } = await reading.update({ since: this.revision });
    const { delta, revision, study, problem } = readJson(json) as Update;
    // Reading it outright refuses a storage of several studies, and lists them.
    if (revision === undefined && problem === undefined) await reading.experiment();
    if (delta) this.experiment = parseDelta(this.experiment?.trials ?? [], delta);
    const made = delta || !this.isBegun ? make(this.experiment) : {};
    [this.revision, this.isBegun] = [revision, true];
    return { ...made, mayGrow: study !== undefined || !this.experiment };
  }
}
