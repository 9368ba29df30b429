import { DropdownMenu } from 'radix-ui';
import { Fragment, type ReactNode } from 'react';
import type { MenuProps } from './Menu.tsx';

export default function Dropdown({ trigger, items }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
          {items.map(({ label, run, disabled, heading }) => (
            <Fragment key={label}>
              {heading && <DropdownMenu.Label className="menu-heading eyebrow">{heading}</DropdownMenu.Label>}
              <DropdownMenu.Item className="menu-item" disabled={disabled} onSelect={() => run()}>
                {label}
              </DropdownMenu.Item>
            </Fragment>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
