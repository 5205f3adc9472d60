/** What the pointer does in the viewer, and the aids to seeing. None of it reaches a file by itself. */
import { create } from 'zustand';
import type { Stroke } from '../../denoise/brush.ts';
import { choose, useWorkspace, viewedPhoto } from './store.ts';

export const useTools = create(() => ({
  tool: 'pan' as 'pan' | 'pick' | 'brush',
  /** `size` is the diameter on the screen, in CSS pixels. `softness` is from 0 to 100. */
  brush: { size: 80, softness: 50, up: false },
  overlay: false,
  brighten: false,
  noiseMap: false,
  /** The other of Fast and Best takes the original's place. */
  comparing: false,
}));

/** Adds a stroke, or replaces the last one as it grows. */
export function paint(stroke: Stroke, grows: boolean): void {
  const { strokes } = viewedPhoto()!.choices;
  choose({ strokes: [...(grows ? strokes.slice(0, -1) : strokes), stroke] });
}

export const undoStroke = (): void =>
  choose({ strokes: viewedPhoto()!.choices.strokes.slice(0, -1) });

useWorkspace.subscribe(({ viewed }, before) => {
  if (viewed !== before.viewed) useTools.setState({ tool: 'pan', comparing: false });
});
