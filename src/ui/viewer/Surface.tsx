/** One area of a viewer that shows pictures and takes zoom and pan gestures. */
import { select } from 'd3-selection';
import { zoom, zoomIdentity, type D3ZoomEvent } from 'd3-zoom';
import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  type CSSProperties,
  type ReactNode,
} from 'react';
import type { Size } from '../../image/raster.ts';
import { leastZoom, MOST_ZOOM, type Camera } from './camera.ts';
import { Painter, type Scene } from './painter.ts';

export function LayerCanvas({
  scene,
  style,
}: {
  scene: Scene;
  style?: CSSProperties | undefined;
}): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const painter = useRef<Painter>(null);
  useLayoutEffect(() => {
    const mine = (painter.current = new Painter(canvas.current!));
    return () => mine.close();
  }, []);
  useLayoutEffect(() => painter.current!.show(scene));
  return <canvas ref={canvas} style={style} data-layer={scene.content.layer.name} />;
}

/** Handles and tools lie over the picture and take presses. The wheel zooms through them. */
const isGesture = ({ type, button, target }: MouseEvent): boolean =>
  type === 'wheel' || (!button && !(target as Element).closest('.divider, .tool'));

interface Props {
  picture: Size;
  pane: Size;
  camera: Camera;
  onMove(camera: Camera): void;
  /** Given to one surface of a viewer: the others have its size. */
  onResize?: ((pane: Size) => void) | undefined;
  children: ReactNode;
}

export function Surface({ picture, pane, camera, onMove, onResize, children }: Props): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const measure = useEffectEvent(({ width, height }: Size) =>
    onResize?.({
      width: Math.max(1, Math.floor(width * devicePixelRatio)),
      height: Math.max(1, Math.floor(height * devicePixelRatio)),
    }),
  );
  // d3 works in CSS pixels, and the camera in the screen's.
  const follow = useEffectEvent(
    ({ transform: { k, x, y } }: D3ZoomEvent<HTMLDivElement, unknown>) =>
      onMove({
        zoom: k * devicePixelRatio,
        x: (pane.width / devicePixelRatio / 2 - x) / k,
        y: (pane.height / devicePixelRatio / 2 - y) / k,
      }),
  );
  const gestures = useRef(zoom<HTMLDivElement, unknown>().filter(isGesture));

  useEffect(() => {
    const selection = select(element.current!);
    selection.call(gestures.current.on('zoom', (event) => follow(event)));
    const observer = new ResizeObserver(([entry]) => measure(entry!.contentRect));
    observer.observe(element.current!);
    return () => {
      observer.disconnect();
      selection.on('.zoom', null);
    };
  }, []);

  useLayoutEffect(() => {
    const ratio = devicePixelRatio;
    gestures.current
      .scaleExtent([leastZoom(picture, pane) / ratio, MOST_ZOOM / ratio])
      .translateExtent([
        [0, 0],
        [picture.width, picture.height],
      ]);
    const transform = zoomIdentity
      .translate(pane.width / ratio / 2, pane.height / ratio / 2)
      .scale(camera.zoom / ratio)
      .translate(-camera.x, -camera.y);
    // Set directly, because d3's own setter would end a gesture that is under way.
    select(element.current!).property('__zoom', transform);
  });

  const size = {
    '--width': `${pane.width / devicePixelRatio}px`,
    '--height': `${pane.height / devicePixelRatio}px`,
  };
  return (
    <div className="surface" ref={element} style={size as CSSProperties}>
      {children}
    </div>
  );
}
