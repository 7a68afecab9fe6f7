// An overlay is a layer over the picture that is drawn anew for each frame and each selection.
import type { Session } from '../session';

export interface Overlay {
  /** The class of its layer. */
  name: string;
  /** What it shows now, in diagram coordinates. */
  draw(session: Session): Node[];
}

/** Puts an overlay above those that are there. The result draws it again, for a reason of its own. */
export function addOverlay(session: Session, overlay: Overlay): () => void {
  const layer = session.canvas.addLayer(overlay.name);
  const redraw = (): void => layer.replaceChildren(...overlay.draw(session));
  session.on('frame', redraw);
  session.on('selection', redraw);
  return redraw;
}
