import { FileSpreadsheet } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber, formatParams } from '../../../core/format.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import {
  BY_HAND_EXAMPLE,
  MODEL_EXAMPLES,
  type ModelExample,
  TABLE_EXAMPLE,
} from '../../../experiment/model-examples.ts';
import { parseExperiment } from '../../../experiment/schema.ts';
import { FRESH_VIEW_STATE, type ViewState } from '../../../experiment/view-state.ts';
import type { Thumbnail as Picture } from '../../../explain/thumbnail.ts';
import { GALLERY } from '../../../objectives/gallery/gallery.ts';
import { openAndRun } from '../../../workspace/run.ts';
import { askForData } from '../../../workspace/training-data.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { KeptThumbnail, Thumbnail } from '../../panels/Thumbnail.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import './gallery.css';

const examplePicture = (workspace: Workspace, id: string): Promise<Picture> =>
  workspace.workers.analysis.call((api) => api.exampleThumbnail(id));

interface CardProps {
  title: string;
  blurb: string;
  footnote?: string;
  hint?: string;
  onOpen(): void;
  children: ReactNode;
}

function Card({ title, blurb, footnote, hint, onOpen, children }: CardProps): ReactNode {
  return (
    <Button className="example" title={hint} onClick={onOpen}>
      {children}
      <span className="example-words">
        <strong>{title}</strong>
        <span className="note">{blurb}</span>
        {footnote && <span className="note example-footnote">{footnote}</span>}
      </span>
    </Button>
  );
}

function Group({ heading, children }: { heading: string; children: ReactNode }): ReactNode {
  return (
    <section className="example-group">
      <h3>{heading}</h3>
      <div className="examples">{children}</div>
    </section>
  );
}

export default function GalleryDialog({ onClose }: { onClose(): void }): ReactNode {
  const workspace = useWorkspace();
  const open = (experiment: Experiment, viewState: ViewState): Promise<void> => {
    onClose();
    return openAndRun(workspace, experiment, viewState);
  };
  const ready = ({ id, title, blurb, experiment, view }: ModelExample, footnote?: string): ReactNode => (
    <Card key={id} title={title} blurb={blurb} footnote={footnote} onOpen={() => open(experiment, { view })}>
      <KeptThumbnail make={examplePicture} id={id} />
    </Card>
  );
  const { view } = workspace.doc.getState().viewState;
  return (
    <Dialog title="Examples" wide onClose={onClose}>
      {[...new Set(GALLERY.map(({ group }) => group))].map((heading) => (
        <Group key={heading} heading={heading}>
          {GALLERY.filter(({ group }) => group === heading).map(
            ({ id, title, blurb, plan, optimum, map: [x, y] }) => (
              <Card
                key={id}
                title={title}
                blurb={blurb}
                hint={`Optimum ${formatNumber(optimum.value, 3)} at ${formatParams(optimum.params, 3)}`}
                onOpen={() =>
                  open(parseExperiment(plan), {
                    ...FRESH_VIEW_STATE,
                    view: view === 'lessons' ? 'explore' : view,
                    map: { x, y },
                    pruning: plan.steps.some(({ pruner }) => pruner) || undefined,
                  })
                }
              >
                <KeptThumbnail make={examplePicture} id={id} />
              </Card>
            ),
          )}
        </Group>
      ))}
      <Group heading="Real models and real kitchens">
        <Card
          title="Your own CSV"
          blurb="Pick a column to predict, tune XGBoost in three steps, and see what that gained on held-out rows."
          onOpen={() => {
            onClose();
            askForData(workspace, { purpose: 'new experiment' });
          }}
        >
          <Thumbnail>
            <FileSpreadsheet size={40} strokeWidth={1.25} />
          </Thumbnail>
        </Card>
        {MODEL_EXAMPLES.map((example) => ready(example))}
        {ready(TABLE_EXAMPLE, 'HPOLib’s protein_structure (Klein and Hutter 2019, BSD-3-Clause)')}
        {ready(BY_HAND_EXAMPLE)}
      </Group>
    </Dialog>
  );
}
