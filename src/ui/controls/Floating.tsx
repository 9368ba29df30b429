import { Popover } from 'radix-ui';
import type { ReactNode, RefObject } from 'react';

interface FloatingProps extends Popover.PopoverContentProps {
  anchor: RefObject<HTMLElement | null>;
  onClose(): void;
}

/** A card beside the button that opened it. It is a file of its own, so that the first plot does not wait for it. */
export default function Floating({ anchor, onClose, className, ...content }: FloatingProps): ReactNode {
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={anchor} />
      <Popover.Portal container={anchor.current?.closest('dialog, main')}>
        <Popover.Content
          className={`menu ${className}`}
          sideOffset={4}
          collisionPadding={8}
          onInteractOutside={(event) => {
            // The button itself decides what a press on it means.
            if (event.target instanceof Node && anchor.current?.contains(event.target))
              event.preventDefault();
          }}
          {...content}
        />
      </Popover.Portal>
    </Popover.Root>
  );
}
