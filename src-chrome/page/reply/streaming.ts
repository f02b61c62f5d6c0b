import { ancestorsOf, queryAll } from '../../composers/page-tree';
import { meansStop, namesOf, STREAMING } from './names';
import { BUTTON, isShown } from './page-parts';

const isBusy = (element: HTMLElement): boolean =>
  element.ariaBusy === 'true' || STREAMING.test(namesOf(element));

function isStopControl(element: HTMLElement): boolean {
  const text = element.matches(BUTTON) ? element.textContent : '';
  // Text is checked for length, since a suggestion may say "How do I stop a thread?".
  const words = `${namesOf(element)} ${element.id} ${element.title} ${text.trim().length < 20 ? text : ''}`;
  return element.localName !== 'stop' && meansStop(words) && isShown(element);
}

/** `parts` are the reply, or the user's message while nothing follows it. */
export function isStreaming(parts: HTMLElement[], composer: HTMLElement): boolean {
  const around = parts.flatMap(ancestorsOf);
  const inside = parts.flatMap((part) => queryAll(':not(pre *)', part));
  if (around.some(isBusy) || inside.some((element) => isBusy(element) && isShown(element))) return true;
  const area = ancestorsOf(composer).findLast((ancestor) => !around.includes(ancestor)) ?? composer;
  const next = area.nextElementSibling;
  const near = [area.previousElementSibling, area, next, next?.nextElementSibling] as (HTMLElement | null)[];
  return near
    .flatMap((element) => (element && !around.includes(element) ? [element, ...queryAll('*', element)] : []))
    .some(isStopControl);
}
