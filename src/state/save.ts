/** Hands a file to the browser's downloads. */
export function saveAs(blob: Blob, name: string): void {
  // Without a type, some browsers add ".txt" to the name.
  const href = URL.createObjectURL(
    blob.slice(0, blob.size, blob.type || 'application/octet-stream'),
  );
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
