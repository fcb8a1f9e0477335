import { type RefObject, useEffect, useState } from 'react';
import { type Picture, viewCamera } from '../server/socket.ts';

/** An old picture must not pass for a live one. A still camera sends one every second. */
const STALE_MILLISECONDS = 5000;

/** Paints a camera's pictures on a canvas while it is on screen, and returns the one painted. */
export function useLivePicture(cameraId: string, canvas: RefObject<HTMLCanvasElement | null>) {
  const [picture, setPicture] = useState<Picture>();
  useEffect(() => {
    const element = canvas.current;
    if (!element) {
      return;
    }
    let expiry: number | undefined;
    let stopViewing: (() => void) | undefined;
    const paint = async (next: Picture) => {
      const bitmap = await createImageBitmap(new Blob([next.jpeg]));
      element.width = bitmap.width;
      element.height = bitmap.height;
      element.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
      setPicture(next);
      clearTimeout(expiry);
      expiry = setTimeout(() => setPicture(undefined), STALE_MILLISECONDS);
    };
    const visibility = new IntersectionObserver((entries) => {
      stopViewing?.();
      stopViewing = entries.at(-1)?.isIntersecting ? viewCamera(cameraId, paint) : undefined;
    });
    visibility.observe(element);
    return () => {
      visibility.disconnect();
      stopViewing?.();
      clearTimeout(expiry);
    };
  }, [cameraId, canvas]);
  return picture;
}
