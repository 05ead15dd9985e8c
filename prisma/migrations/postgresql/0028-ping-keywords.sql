ALTER TABLE "PingCheck" ADD COLUMN "keywords" TEXT;
