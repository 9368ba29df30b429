import { type ReactNode, useEffect, useRef } from 'react';
import type { ObjectiveField } from '../../../explain/field.ts';
import { usePalette } from '../../plot/Plot.tsx';

const LEVELS = 9;

/** A problem's landscape, one pixel to a cell. */
export function Thumbnail({ field }: { field: ObjectiveField | undefined }): ReactNode {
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
