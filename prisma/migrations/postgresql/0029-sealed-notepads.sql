ALTER TABLE "NotepadChange" ADD COLUMN "sealed" TEXT;
