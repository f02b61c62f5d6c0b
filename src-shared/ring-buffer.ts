/** Keeps the newest `capacity` items. The slots are allocated once, so a push allocates nothing. */
export class RingBuffer<T> {
  private slots: (T | undefined)[];
  private pushed = 0;

  constructor(capacity: number) {
    if (!Number.isInteger(capacity) || capacity < 1) throw new RangeError('A ring buffer needs a slot.');
    this.slots = new Array<T | undefined>(capacity).fill(undefined);
  }

  get size(): number {
    return Math.min(this.pushed, this.slots.length);
  }

  get newest(): T | undefined {
    return this.slots[(this.pushed - 1) % this.slots.length];
  }

  push(item: T): void {
    this.slots[this.pushed++ % this.slots.length] = item;
  }

  /** Oldest first. */
  toArray(): T[] {
    const first = this.pushed - this.size;
    return Array.from({ length: this.size }, (_, at) => this.slots[(first + at) % this.slots.length] as T);
  }

  /** A buffer of another capacity with as many of the newest items as fit. */
  resized(capacity: number): RingBuffer<T> {
    const buffer = new RingBuffer<T>(capacity);
    for (const item of this.toArray()) buffer.push(item);
    return buffer;
  }
}
