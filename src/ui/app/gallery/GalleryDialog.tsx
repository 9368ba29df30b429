import { ChefHat, FileSpreadsheet, Network, Trees } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useRef } from 'react';
import { formatNumber, formatParams } from '../../../core/format.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { BY_HAND_EXAMPLE, MODEL_EXAMPLES, TABLE_EXAMPLE } from '../../../experiment/model-examples.ts';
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
        <Card
          title={TABLE_EXAMPLE.title}
          blurb={TABLE_EXAMPLE.blurb}
          footnote="HPOLib’s protein_structure (Klein and Hutter 2019, BSD-3-Clause)"
          onOpen={() => open(TABLE_EXAMPLE.experiment, { view: TABLE_EXAMPLE.view })}
        >
          <span className="thumbnail">
            <Network size={36} />
          </span>
        </Card>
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
        {[...MODEL_EXAMPLES, BY_HAND_EXAMPLE].map((example) => (
          <Card
            key={example.id}
            title={example.title}
            blurb={example.blurb}
            onOpen={() => open(example.experiment, { view: example.view })}
          >
            <span className="thumbnail">
              {example.experiment.objective ? <Trees size={36} /> : <ChefHat size={36} />}
            </span>
          </Card>
        ))}
      </Group>
    </Dialog>
  );
}
