interface Uint8ArrayConstructor {
  fromBase64(text: string): Uint8Array<ArrayBuffer>;
}

interface Uint8Array {
  toHex(): string;
}

interface Navigator {
  deviceMemory?: number;
  gpu?: { requestAdapter(): Promise<{ info: { isFallbackAdapter?: boolean } } | null> };
}

interface StorageEstimate {
  usageDetails?: { caches?: number };
}

// The File System Access API, which only some browsers have.
interface Window {
  showDirectoryPicker?(options: { mode: "readwrite" }): Promise<FileSystemDirectoryHandle>;
}
interface FileSystemHandle {
  queryPermission(options: { mode: "readwrite" }): Promise<PermissionState>;
  requestPermission(options: { mode: "readwrite" }): Promise<PermissionState>;
}
interface FileSystemDirectoryHandle {
  keys(): AsyncIterableIterator<string>;
  entries(): AsyncIterableIterator<[string, FileSystemHandle]>;
}
