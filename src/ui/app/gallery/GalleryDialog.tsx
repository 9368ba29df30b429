import { ChefHat, FileSpreadsheet, type LucideIcon, Network, Trees } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useRef } from 'react';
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
import type { ObjectiveField } from '../../../explain/field.ts';
import { GALLERY } from '../../../objectives/gallery/gallery.ts';
import { openAndRun } from '../../../workspace/run.ts';
import { askForData } from '../../../workspace/training-data.ts';
import { Button } from '../../controls/buttons.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { usePalette } from '../../plot/Plot.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';
import './gallery.css';

const LEVELS = 9;

/** A problem's landscape, one pixel to a cell. */
function Thumbnail({ field }: { field: ObjectiveField | undefined }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const palette = usePalette();
  useEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!field || !context) return;
    context.clearRect(0, 0, field.x.length, field.y.length);
    for (const [row, cells] of field.goodness.entries()) {
      for (const [column, goodness] of cells.entries()) {
        const ruledOut = goodness === null || (field.violation?.[row][column] ?? 0) > 0;
        context.fillStyle = ruledOut ? palette.failed : palette.fresh;
        context.globalAlpha = ruledOut ? 0.2 : Math.ceil(goodness * LEVELS) / LEVELS;
        context.fillRect(column, field.y.length - 1 - row, 1, 1);
      }
    }
  }, [field, palette]);
  return (
    <canvas
      ref={canvas}
      className={field?.discrete ? 'thumbnail thumbnail-cells' : 'thumbnail'}
      width={field?.x.length}
      height={field?.y.length}
    />
  );
}

interface CardProps {
  title: string;
  blurb: string;
  footnote?: string;
  onOpen(): void;
  children: ReactNode;
}

function Card({ title, blurb, footnote, onOpen, children }: CardProps): ReactNode {
  return (
    <Button className="example" onClick={onOpen}>
      {children}
      <span>
        <strong>{title}</strong>
        <span className="note">{blurb}</span>
        {footnote && <span className="note example-optimum">{footnote}</span>}
      </span>
    </Button>
  );
}

function Group({ heading, children }: { heading: string; children: ReactNode }): ReactNode {
  return (
    <section className="stack">
      <h3>{heading}</h3>
      <div className="examples">{children}</div>
    </section>
  );
}

export default function GalleryDialog({ onClose }: { onClose(): void }): ReactNode {
  const workspace = useWorkspace();
  const thumbnails = useLatest(
    useCallback(() => workspace.workers.map.call((api) => api.thumbnails()), []),
  ).data;
  const open = (experiment: Experiment, viewState: ViewState): Promise<void> => {
    onClose();
    return openAndRun(workspace, experiment, viewState);
  };
  const ready = (
    { id, title, blurb, experiment, view }: ModelExample,
    Icon: LucideIcon,
    footnote?: string,
  ): ReactNode => (
    <Card key={id} title={title} blurb={blurb} footnote={footnote} onOpen={() => open(experiment, { view })}>
      <span className="thumbnail">
        <Icon size={36} />
      </span>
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
                footnote={`Optimum ${formatNumber(optimum.value, 3)} at ${formatParams(optimum.params, 3)}`}
                onOpen={() =>
                  open(parseExperiment(plan), {
                    ...FRESH_VIEW_STATE,
                    view: view === 'lessons' ? 'explore' : view,
                    map: { x, y },
                  })
                }
              >
                <Thumbnail field={thumbnails?.get(id)} />
              </Card>
            ),
          )}
        </Group>
      ))}
      <Group heading="A real landscape">
        {ready(TABLE_EXAMPLE, Network, 'HPOLib’s protein_structure (Klein and Hutter 2019, BSD-3-Clause)')}
      </Group>
      <Group heading="Real models (XGBoost) and real kitchens">
        <Card
          title="Your own CSV"
          blurb="Pick a column to predict, tune XGBoost in three steps, and see what that gained on held-out rows."
          onOpen={() => {
            onClose();
            askForData(workspace, { purpose: 'new experiment' });
          }}
        >
          <span className="thumbnail">
            <FileSpreadsheet size={36} />
          </span>
        </Card>
        {MODEL_EXAMPLES.map((example) => ready(example, Trees))}
        {ready(BY_HAND_EXAMPLE, ChefHat)}
      </Group>
    </Dialog>
  );
}
