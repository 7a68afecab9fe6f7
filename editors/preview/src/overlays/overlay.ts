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
  const redraw = (): void => {
    const [nodes, old] = [overlay.draw(session), layer.childNodes];
    // Any change has the browser paint the picture again, which takes long for a large one.
    const isSame = nodes.length === old.length && nodes.every((node, index) => node.isEqualNode(old[index] ?? null));
    if (!isSame) layer.replaceChildren(...nodes);
  };
  session.on('frame', redraw);
  session.on('selection', redraw);
  return redraw;
}
