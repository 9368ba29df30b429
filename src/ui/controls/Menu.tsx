import { cloneElement, type ReactElement } from 'react';
import { firstPlotDrawn } from '../plot/draw.ts';
import { lazy } from './Lazy.tsx';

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

export const Menu = lazy<MenuProps>(
  () => firstPlotDrawn.then(() => import('./Dropdown.tsx')),
  ({ trigger }) => cloneElement(trigger, { disabled: true, 'aria-busy': true }),
);
