import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { askForData } from '../../../workspace/training-data.ts';
import { Button } from '../../controls/buttons.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { askForParameters } from '../../panels/setup/AddParameters.tsx';
import { useWorkspace } from '../../state/hooks.ts';

/** In place of the plots, while a new problem has nothing to draw. */
export function GettingStarted({
  hasParameters,
  hasObjective,
}: Record<'hasParameters' | 'hasObjective', boolean>): ReactNode {
  const workspace = useWorkspace();
  const done = <CircleCheck className="text-fresh" size={16} role="img" aria-label="done" />;
  return (
    <Panel title={<span className="headline">Your own problem</span>} className="getting-started">
      <ol>
        <li>
          <b>Declare what to tune</b> {hasParameters && done}
          <p className="note">Each parameter has a type, and a range or a list of choices.</p>
          <div className="row">
            <Button
              className={hasParameters ? undefined : 'primary'}
              onClick={() => askForParameters(workspace, 'one')}
            >
              Add a parameter
            </Button>
            <Button onClick={() => askForParameters(workspace, { pasted: '' })}>Paste Optuna code</Button>
          </div>
        </li>
        <li>
          <b>Say how a trial is scored</b> {hasObjective && done}
          <p className="note">
            Write a formula of your parameters in the box. Or, in the menu above it, choose a model to train,
            or results by hand: the page suggests, and you type in how it went.
          </p>
          <p className="note">
            A formula is Python arithmetic. Lines such as <code>k = 4</code> may come first; <code>a, b</code>{' '}
            on the last line gives two objectives; <code>noise(0.1)</code> adds noise.
          </p>
        </li>
        <li>
          <b>Press Run</b>
          <p className="note">
            Nothing runs before that.{workspace.saving && ' Your work is saved in this browser as you go.'}
          </p>
        </li>
      </ol>
      <p className="note">
        Have a table with a column to predict?{' '}
        <Button className="link" onClick={() => askForData(workspace, { purpose: 'new experiment' })}>
          Tune XGBoost on your own CSV
        </Button>
      </p>
    </Panel>
  );
}
