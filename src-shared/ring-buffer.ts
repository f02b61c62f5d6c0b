/** Keeps the newest `capacity` items. The slots are allocated once, so a push allocates nothing. */
export class RingBuffer<T> {
  private readonly slots: (T | undefined)[];
  /** How many items were ever pushed, those since overwritten included. */
  private pushed = 0;

  constructor(capacity: number) {
    if (!Number.isInteger(capacity) || capacity < 1) throw new RangeError('A ring buffer needs a slot.');
    this.slots = new Array<T | undefined>(capacity).fill(undefined);
  }

  get size(): number {
    return Math.min(this.pushed, this.slots.length);
  }

  get newest(): T | undefined {
    return this.pushed > 0 ? this.slots[this.slotOf(this.pushed - 1)] : undefined;
  }

  push(item: T): void {
    this.slots[this.slotOf(this.pushed)] = item;
    this.pushed++;
  }

  /** Oldest first. */
  toArray(): T[] {
    const oldest = this.pushed - this.size;
    return Array.from({ length: this.size }, (_, at) => this.slots[this.slotOf(oldest + at)] as T);
  }

  /** A buffer of another capacity with as many of the newest items as fit. */
  resized(capacity: number): RingBuffer<T> {
    const buffer = new RingBuffer<T>(capacity);
    for (const item of this.toArray()) buffer.push(item);
    return buffer;
  }

  /** Where the item of this number lies, counting every push from 0. */
  private slotOf(itemNumber: number): number {
    return itemNumber % this.slots.length;
  }
}
