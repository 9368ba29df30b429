import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { stateCounts } from '../../../analysis/headline.ts';
import { counted } from '../../../core/format.ts';
import type { SamplerOptions } from '../../../core/samplers/options.ts';
import { parameterNames } from '../../../core/study/study.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { stuckTrials, withoutRunningTrials } from '../../../experiment/leave-out.ts';
import {
  describeSampler,
  importedSampler,
  withImportedSampler,
} from '../../../formats/optuna/assumed-sampler.ts';
import { describeStuck } from '../../../formats/optuna/wording.ts';
import { isFollowing } from '../../../workspace/doc.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { edit } from '../../../workspace/edit.ts';
import { Button } from '../../controls/buttons.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { SamplerSettings } from '../../panels/editors/SamplerEditor.tsx';
import { useDoc, useExperiment, useWorkspace } from '../../state/hooks.ts';

function describeTrials(experiment: Experiment): string {
  const { trials, steps } = experiment;
  const parameters = counted(parameterNames(experiment).length, 'parameter');
  const division = steps.length > 1 ? `, in ${steps.length} steps: one for each search space` : '';
  return `${counted(trials.length, 'trial')} (${stateCounts(trials).join(', ')}) over ${parameters}${division}.`;
}

/** What an import brought, and the assumptions that can still be changed. */
export default function SummaryDialog({ onClose }: { onClose(): void }): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const { notes } = experiment;
  const sampler = importedSampler(experiment);
  // Leaving trials out would end the following.
  const stuck = useDoc(isFollowing) ? [] : stuckTrials(experiment);
  const assume = (next: SamplerOptions): Objection =>
    edit(workspace, (study) => withImportedSampler(study, next));
  const leaveOutStuck = (): Objection =>
    edit(workspace, withoutRunningTrials, {
      name: 'leaving out the running trials',
      viewState: { trial: undefined },
    });
  return (
    <Dialog title={`Imported: ${experiment.title ?? 'a study'}`} onClose={onClose}>
      <p>{describeTrials(experiment)}</p>
      {stuck.length > 0 && (
        <div className="callout stack">
          <p>{describeStuck(stuck)}</p>
          <div className="row">
            <Button className="small" onClick={leaveOutStuck}>
              Leave out {counted(stuck.length, 'running trial')}
            </Button>
            <span className="note">Later trials are renumbered.</span>
          </div>
        </div>
      )}
      {notes && (
        <ul className="import-notes">
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
      {sampler && (
        <div className="callout">
          <p>
            <strong>Assumed sampler:</strong> {describeSampler(sampler)}.
          </p>
          <details>
            <summary>Change it for every imported step</summary>
            <div className="stack">
              <SamplerSettings sampler={sampler} onChange={assume} />
            </div>
          </details>
        </div>
      )}
      <div className="row dialog-actions">
        <Button className="primary" data-autofocus onClick={onClose}>
          Done
        </Button>
        <p className="note">
          The <Info size={13} aria-label="information" /> button beside Open brings this back.
        </p>
      </div>
    </Dialog>
  );
}
