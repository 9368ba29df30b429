import * as z from 'zod/mini';
import { count, list } from '../../../core/schema/fields.ts';
import { TASK_NAMES } from '../datasets.ts';
import { COLUMN_KINDS, CONVENTIONS, DATA_LIMITS } from './table.ts';

const columnSchema = z.strictObject({ name: z.string(), kind: z.enum(COLUMN_KINDS), check: z.number() });

const position = z.int().check(z.gte(0));

const layoutSchema = z.strictObject({
  sheet: z.optional(z.string()),
  delimiter: z.string(),
  firstRow: position,
  footerRows: position,
  columns: list(
    z.strictObject({ place: position, convention: z.optional(z.enum(CONVENTIONS)) }),
    DATA_LIMITS.columns,
    'columns',
  ),
});

/** All that an experiment says of the user's data: enough to know the file again, and none of its cells. */
export const ownDataSchema = z
  .strictObject({
    file: z.string(),
    rows: count(1, DATA_LIMITS.rows),
    columns: list(columnSchema, DATA_LIMITS.columns, 'columns'),
    target: z.string(),
    task: z.enum(TASK_NAMES),
    ignore: z._default(list(z.string(), DATA_LIMITS.columns, 'columns'), []),
    layout: z.optional(layoutSchema),
  })
  .check(
    z.refine(
      ({ columns, target, ignore }) =>
        [target, ...ignore].every((named) => columns.some(({ name }) => name === named)),
      '"target" and "ignore" must name some of its "columns"',
    ),
  );

export type OwnData = z.output<typeof ownDataSchema>;

/** The part that belongs to the file, whatever is predicted from it. */
export type Fingerprint = Pick<OwnData, 'rows' | 'columns'>;

/** The same for every experiment that was set up from one file. */
export function dataKey({ rows, columns }: Fingerprint): string {
  return JSON.stringify([rows, columns.map(({ name, kind, check }) => [name, kind, check])]);
}
