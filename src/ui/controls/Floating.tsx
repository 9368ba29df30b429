import { Popover } from 'radix-ui';
import { type ReactNode, type RefObject, useRef } from 'react';
import { flushSync } from 'react-dom';

interface FloatingProps extends Popover.PopoverContentProps {
  anchor: RefObject<HTMLElement | null>;
  onClose(): void;
}

/** Has a field take what was typed in it, which closing the card would lose. False if any text was refused. */
function tookTyped(card: HTMLElement | null): boolean {
  flushSync(() => card?.querySelector<HTMLElement>('[data-typing]')?.blur());
  return !card?.querySelector('input[type="text"][aria-invalid="true"]');
}

/** A card beside the button that opened it. It is a file of its own, so that the first plot does not wait for it. */
export default function Floating({ anchor, onClose, className, ...content }: FloatingProps): ReactNode {
  const card = useRef<HTMLDivElement>(null);
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={anchor} />
      <Popover.Portal container={anchor.current?.closest('dialog, main')}>
        <Popover.Content
          ref={card}
          className={`menu ${className}`}
          sideOffset={4}
          collisionPadding={8}
          onInteractOutside={(event) => {
            // The button itself decides what a press on it means.
            const isOnButton = event.target instanceof Node && anchor.current?.contains(event.target);
            if (isOnButton || !tookTyped(card.current)) event.preventDefault();
          }}
          {...content}
        />
      </Popover.Portal>
    </Popover.Root>
  );
}
