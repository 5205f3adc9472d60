/** Pictures of one size under one camera: in linked panes, or two under a split slider. */
import { Minus, Plus } from 'lucide-react';
import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import type { Rect, Size } from '../../image/raster.ts';
import { constrain, fit, visibleRect, type Camera, type View } from './camera.ts';
import { Divider } from './Divider.tsx';
import type { Content } from './painter.ts';
import { LayerCanvas, Surface } from './Surface.tsx';
import './viewer.css';

export interface Pane {
  id: string;
  content: Content;
  caption: ReactNode;
  /** Covers `content` while it is shown. It is kept drawn, so that it appears at once. */
  cover?: { content: Content; shown: boolean } | undefined;
  dimmed?: boolean;
}

interface Props {
  /** Its zoom is remembered under this name, while it is off the screen. */
  name: string;
  picture: Size;
  panes: Pane[];
  split: boolean;
  /** Controls to put before the zoom buttons. */
  tools: ReactNode;
  onLook(visible: Rect): void;
  /** Lies over each pane. */
  overlay?: (view: View) => ReactNode;
  /** What Enter does, at the centre of the view. With it, the viewer takes the focus. */
  onEnter?: ((view: View) => void) | undefined;
}

const cameras = new Map<string, Camera | undefined>();

const ZOOM_STEP = Math.SQRT2;
const PAN_STEP = 80;

export function Viewer(props: Props): ReactNode {
  const { name, picture, panes, split, tools, onLook, overlay, onEnter } = props;
  const [pane, setPane] = useState<Size>();
  const [chosen, choose] = useState(cameras.get(name));
  useEffect(() => void cameras.set(name, chosen), [name, chosen]);
  const [divide, setDivide] = useState(50);
  const size = pane ?? { width: 1, height: 1 };
  const camera = chosen ? constrain(chosen, picture, size) : fit(picture, size);

  const visible = visibleRect(camera, picture, size);
  const look = useEffectEvent(onLook);
  const { x, y, width, height } = visible;
  useEffect(() => look({ x, y, width, height }), [x, y, width, height]);

  const area = useRef<HTMLDivElement>(null);
  const takesFocus = onEnter !== undefined;
  useEffect(() => void (takesFocus && area.current!.focus()), [takesFocus]);
  const view = { picture, pane: size, camera };

  const zoomTo = (zoom: number): void =>
    choose({ ...camera, zoom: Math.abs(zoom - Math.round(zoom)) < 1e-6 ? Math.round(zoom) : zoom });
  const pan = (across: number, down: number): void =>
    choose({
      ...camera,
      x: camera.x + (across * PAN_STEP) / camera.zoom,
      y: camera.y + (down * PAN_STEP) / camera.zoom,
    });
  const commands: Record<string, () => void> = {
    '+': () => zoomTo(camera.zoom * ZOOM_STEP),
    '=': () => zoomTo(camera.zoom * ZOOM_STEP),
    '-': () => zoomTo(camera.zoom / ZOOM_STEP),
    '0': () => choose(undefined),
    '1': () => zoomTo(1),
    // Where there is nothing to pan across, these are left to the filmstrip.
    ...(width < picture.width && { ArrowLeft: () => pan(-1, 0), ArrowRight: () => pan(1, 0) }),
    ArrowUp: () => pan(0, -1),
    ArrowDown: () => pan(0, 1),
    ...(onEnter && { Enter: () => onEnter(view) }),
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const command = commands[event.key];
    if (!command || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
      return;
    event.preventDefault();
    command();
  };

  const canvases = ({ id, content, cover, dimmed }: Pane, clipPath?: string): ReactNode => {
    const style = (shown: boolean): CSSProperties => ({
      clipPath,
      opacity: !shown ? 0 : dimmed ? 0.35 : 1,
    });
    return (
      pane && [
        <LayerCanvas
          key={id}
          scene={{ content, camera, picture, pane }}
          style={style(!cover?.shown)}
        />,
        cover && (
          <LayerCanvas
            key="cover"
            scene={{ content: cover.content, camera, picture, pane }}
            style={style(cover.shown)}
          />
        ),
      ]
    );
  };
  const surface = (first: boolean, children: ReactNode): ReactNode => (
    <Surface
      picture={picture}
      pane={size}
      camera={camera}
      onMove={choose}
      onResize={first ? setPane : undefined}
    >
      {children}
      {overlay?.(view)}
    </Surface>
  );

  return (
    <div className="viewer">
      <div
        ref={area}
        className="panes"
        data-count={split ? 1 : panes.length}
        role="application"
        aria-label="Viewer. Arrow keys pan, plus and minus zoom, 0 fits, 1 shows actual pixels."
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {split ? (
          <div className="pane split">
            {surface(
              true,
              <>
                {canvases(panes[0]!, `inset(0 ${100 - divide}% 0 0)`)}
                {canvases(panes[1]!, `inset(0 0 0 ${divide}%)`)}
                <Divider value={divide} onChange={setDivide} />
              </>,
            )}
            <div className="tag">{panes[0]!.caption}</div>
            <div className="tag right">{panes[1]!.caption}</div>
          </div>
        ) : (
          panes.map((one, index) => (
            <div className="pane" key={one.id}>
              {surface(index === 0, canvases(one))}
              <div className="tag">{one.caption}</div>
            </div>
          ))
        )}
      </div>
      <div className="toolbar row">
        <div className="row grow">{tools}</div>
        <div className="row zoom">
          <button className="quiet" aria-label="Zoom out" onClick={commands['-']}>
            <Minus size={16} />
          </button>
          <span data-testid="zoom">{Math.round(camera.zoom * 100)}%</span>
          <button className="quiet" aria-label="Zoom in" onClick={commands['+']}>
            <Plus size={16} />
          </button>
          <button onClick={commands['0']}>Fit</button>
          <button onClick={commands['1']}>100%</button>
        </div>
      </div>
    </div>
  );
}
