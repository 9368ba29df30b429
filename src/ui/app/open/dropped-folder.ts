import { contentsOf, type FolderContents, type FolderEntry } from '../../../formats/folder.ts';

const isFolder = (entry: FileSystemEntry): entry is FileSystemDirectoryEntry => entry.isDirectory;

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FolderEntry<File>[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // Chromium gives at most 100 at a time.
  for (let count = -1; count < entries.length; ) {
    count = entries.length;
    entries.push(
      ...(await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))),
    );
  }
  return entries.map((entry) =>
    isFolder(entry)
      ? { name: entry.name, entries: () => entriesOf(entry) }
      : {
          name: entry.name,
          file: () => new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
        },
  );
}

export const droppedContents = async (folder: FileSystemEntry): Promise<FolderContents<File>> =>
  contentsOf(isFolder(folder) ? await entriesOf(folder) : []);
