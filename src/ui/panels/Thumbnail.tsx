import { type ReactNode, useCallback, useEffect, useRef } from 'react';
import type { Role } from '../../analysis/roles.ts';
import { perObject } from '../../core/records.ts';
import type { Thumbnail as Picture, Spot } from '../../explain/thumbnail.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { useWorkspace } from '../state/hooks.ts';
import { useLatest } from '../state/use-latest.ts';
import './thumbnail.css';

const [WIDTH, HEIGHT] = [240, 150];
const BANDS = 7;
const RADII: Partial<Record<Role, number>> = { below: 4 };

const placed = ([x, y]: Spot): Spot => [x * WIDTH, (1 - y) * HEIGHT];
const points = (spots: Spot[]): string => spots.map(placed).join(' ');

/** The goodness between the cells, which lie evenly from edge to edge. Null where the nearest cell has none. */
function goodnessAt(cells: (number | null)[][], across: number, up: number): number | null {
  const [x, y] = [across * (cells[0].length - 1), up * (cells.length - 1)];
  const nearest = cells[Math.round(y)][Math.round(x)];
  if (nearest === null) return null;
  const along = (row: (number | null)[]): number =>
    (row[Math.floor(x)] ?? nearest) * (1 - (x % 1)) + (row[Math.ceil(x)] ?? nearest) * (x % 1);
  return along(cells[Math.floor(y)]) * (1 - (y % 1)) + along(cells[Math.ceil(y)]) * (y % 1);
}

/** Both colours are see-through, and so suit either theme. */
function Landscape({ cells }: { cells: (number | null)[][] }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const image = new ImageData(WIDTH, HEIGHT);
    for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
      const goodness = goodnessAt(cells, (pixel % WIDTH) / WIDTH, 1 - Math.floor(pixel / WIDTH) / HEIGHT);
      const band = Math.floor(Math.sqrt(goodness ?? 0) * BANDS * 0.999);
      image.data.set(goodness === null ? [214, 70, 70, 36] : [20, 160, 120, band * 24], 4 * pixel);
    }
    canvas.current?.getContext('2d')?.putImageData(image, 0, 0);
  }, [cells]);
  return <canvas ref={canvas} width={WIDTH} height={HEIGHT} />;
}

/** As wide as its place. It keeps its shape while `picture` is on its way, and shows any children instead. */
export function Thumbnail({ picture, children }: { picture?: Picture; children?: ReactNode }): ReactNode {
  return (
    <span className="thumbnail" aria-hidden>
      {children}
      {picture?.landscape && <Landscape cells={picture.landscape} />}
      {picture && (
        <svg className="thumbnail-marks" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden>
          {picture.areas?.map(({ role, outline }) => (
            <polygon
              key={role}
              className={`as-${role}`}
              points={points([[outline[0][0], -1], ...outline, [outline[outline.length - 1][0], -1]])}
            />
          ))}
          <path
            d={picture.boxes
              ?.map(([from, to]) => `M${points([from, [to[0], from[1]], to, [from[0], to[1]]])}z`)
              .join('')}
          />
          <polyline points={points(picture.line ?? [])} />
          {picture.paths?.map(({ role, spots }, index) => (
            <polyline key={index} className={role && `as-${role}`} points={points(spots)} />
          ))}
          {picture.dots.map(({ role, at }, index) => {
            const [x, y] = placed(at);
            return <circle key={index} className={`as-${role}`} cx={x} cy={y} r={RADII[role] ?? 2.4} />;
          })}
        </svg>
      )}
    </span>
  );
}

type Maker = (workspace: Workspace, id: string) => Promise<Picture>;

const picturesOf = perObject((_: Workspace) => perObject((_: Maker) => new Map<string, Picture>()));

/** It is worked out once, and is there at once when its list opens again. */
export function KeptThumbnail({ id, make }: { id: string; make: Maker }): ReactNode {
  const workspace = useWorkspace();
  const known = picturesOf(workspace)(make);
  const { data, stale } = useLatest(
    useCallback(async () => {
      const picture = known.get(id) ?? (await make(workspace, id));
      known.set(id, picture);
      return picture;
    }, [id, known, make]),
  );
  return <Thumbnail picture={data ?? known.get(id)}>{stale && <span aria-busy />}</Thumbnail>;
}
