import { type ReactNode, useState } from 'react';
import { formatCount, formatParams, outcomeText, trialName } from '../../../core/format.ts';
import type { Outcome } from '../../../core/steps/objective.ts';
import { bestTrial, type Trial } from '../../../core/study/trial.ts';
import { withOutcome } from '../../../experiment/by-hand.ts';
import { withTrial } from '../../../experiment/own-trials.ts';
import { edit } from '../../../workspace/edit.ts';
import { Button } from '../../controls/buttons.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { type Read, TypedForm, useTyped } from '../../controls/TypedForm.tsx';
import { useExperiment, useViewState, useWorkspace } from '../../state/hooks.ts';
import { FAILED, ResultFields, readOutcome, resultTexts } from './ResultFields.tsx';
import './by-hand.css';

const FIRST_ROWS = 12;
const UNFINISHED = { running: 'waiting', failed: 'failed', pruned: 'pruned' };

function CorrectionDialog({ trial, onClose }: { trial: Trial; onClose(): void }): ReactNode {
  const experiment = useExperiment();
  const workspace = useWorkspace();
  const typed = useTyped(resultTexts(experiment, trial));
  const correct = (outcomeIn: (read: Read) => Outcome): Promise<void> =>
    typed.submit(async (read) => {
      const corrected = await withOutcome(experiment, trial, outcomeIn(read));
      return edit(workspace, (study) => withTrial(study, corrected), { name: 'the correction' });
    }, onClose);
  return (
    <Dialog title={`The result of ${trialName(trial)}`} onClose={onClose}>
      <p>{formatParams(trial.params, 6)}</p>
      <TypedForm
        typed={typed}
        className="fields manual-entry"
        onSubmit={() => correct((read) => readOutcome(experiment, read))}
      >
        <ResultFields experiment={experiment} first />
        <button type="submit" className="primary">
          Save
        </button>
        <Button disabled={trial.state === 'failed'} onClick={() => correct(() => FAILED)}>
          Mark as failed
        </Button>
      </TypedForm>
      <p className="note">The later trials stay as they are.</p>
    </Dialog>
  );
}

/** The results that came from outside, newest first, each of which can be corrected. */
export default function ResultsPanel(): ReactNode {
  const experiment = useExperiment();
  const [selected] = useViewState('trial');
  const [most, setMost] = useState(FIRST_ROWS);
  const [correcting, setCorrecting] = useState<Trial>();
  const { trials, directions } = experiment;
  const hidden = Math.max(0, trials.length - most);
  const rows = [
    ...(selected !== undefined && selected < hidden ? [trials[selected]] : []),
    ...trials.slice(hidden).reverse(),
  ];
  const best = directions.length === 1 ? bestTrial(trials, directions) : undefined;
  return (
    <Panel title="Results" className="results-panel">
      <table aria-label="Results">
        <thead>
          <tr>
            <th scope="col">Trial</th>
            <th scope="col">Tried</th>
            <th scope="col">Result</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {rows.map((trial) => (
            <tr key={trial.number} data-selected={trial.number === selected}>
              <th scope="row">
                {trial.number} {trial.own && <span className="note">yours</span>}
              </th>
              <td>{formatParams(trial.params)}</td>
              <td title={trial.error}>
                <b>{trial.state === 'complete' ? outcomeText(trial) : UNFINISHED[trial.state]}</b>{' '}
                {trial === best && <span className="note">best</span>}
              </td>
              <td>
                <Button
                  className="small quiet"
                  aria-label={`Edit the result of ${trialName(trial)}`}
                  onClick={() => setCorrecting(trial)}
                >
                  Edit
                </Button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {hidden > 0 && (
        <Button className="small quiet" onClick={() => setMost(4 * most)}>
          Show more of the {formatCount(hidden)} earlier
        </Button>
      )}
      {correcting && <CorrectionDialog trial={correcting} onClose={() => setCorrecting(undefined)} />}
    </Panel>
  );
}
