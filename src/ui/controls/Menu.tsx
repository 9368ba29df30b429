import { cloneElement, lazy, type ReactElement, type ReactNode, Suspense } from 'react';
import { firstPlotDrawn } from '../plot/draw.ts';

export interface MenuItem {
  label: string;
  run(): void;
  disabled?: boolean;
  /** Begins a group of items. */
  heading?: string;
}

export interface MenuProps {
  trigger: ReactElement<{ disabled?: boolean; 'aria-busy'?: boolean }>;
  items: MenuItem[];
}

const Dropdown = lazy(() => firstPlotDrawn.then(() => import('./Dropdown.tsx')));

export function Menu(props: MenuProps): ReactNode {
  return (
    <Suspense fallback={cloneElement(props.trigger, { disabled: true, 'aria-busy': true })}>
      <Dropdown {...props} />
    </Suspense>
  );
}
