import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { jsonPieces } from '../../../experiment/file.ts';
import { Menu, type MenuItem } from '../../controls/Menu.tsx';
import { download } from '../../state/download.ts';
import { notify } from '../../state/notices.ts';
import { useDoc } from '../../state/store.ts';

type Writer = (experiment: Experiment) => Iterable<string> | Promise<Iterable<string>>;

const exporting = (extension: string, load: () => Promise<Writer>) => async (): Promise<void> => {
  const { experiment } = useDoc.getState();
  try {
    await download(experiment, extension, await (await load())(experiment));
  } catch (error) {
    notify(`Nothing was exported: ${messageOf(error)}`, { tone: 'error' });
  }
};

const ITEMS: MenuItem[] = [
  { label: 'Experiment and trials (JSON)', run: exporting('json', async () => jsonPieces) },
  {
    label: 'Trials (CSV)',
    run: exporting('csv', async () => (await import('../../../formats/table/write.ts')).csvPieces),
  },
  {
    label: 'Report (HTML)',
    run: exporting('html', async () => (await import('./write-report.ts')).writeReport),
  },
  {
    label: 'Optuna script (Python)',
    run: exporting('py', async () => (await import('../../../formats/python/to-python.ts')).pythonPieces),
  },
];

export function ExportMenu(): ReactNode {
  const trigger = (
    <button type="button">
      <Download size={16} /> Export
    </button>
  );
  return <Menu trigger={trigger} items={ITEMS} />;
}
