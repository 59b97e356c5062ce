// Jobs of the held-out kind, which may be read and tuned on.
import { BOARD_JOBS } from "./board-jobs.mjs";
import { BOARD_UPKEEP_JOBS } from "./board-upkeep-jobs.mjs";
import { FERRY_JOBS } from "./ferry-jobs.mjs";
import { HOTEL_JOBS } from "./hotel-jobs.mjs";
import { HOTEL } from "./hotel.mjs";
import { LIBRARY_JOBS } from "./library-jobs.mjs";
import { LIBRARY_UPKEEP_JOBS } from "./library-upkeep-jobs.mjs";
import { QUIZ_JOBS } from "./quiz-jobs.mjs";
import { QUIZ } from "./quiz.mjs";
import { RADIO_JOBS } from "./radio-jobs.mjs";
import { SHOP_JOBS } from "./shop-jobs.mjs";
import { SHOP_UPKEEP_JOBS } from "./shop-upkeep-jobs.mjs";
import { SUBTITLE_JOBS } from "./subtitle-jobs.mjs";

const within = (kind, project, jobs) => jobs.map((job) => ({ kind, ...job, files: { ...project, ...job.files } }));

export const PRACTICE = [
  ...within("hotel", HOTEL, HOTEL_JOBS),
  ...within("quiz", QUIZ, QUIZ_JOBS),
  ...SHOP_JOBS,
  ...BOARD_JOBS,
  ...LIBRARY_JOBS,
  ...SHOP_UPKEEP_JOBS,
  ...BOARD_UPKEEP_JOBS,
  ...LIBRARY_UPKEEP_JOBS,
  ...SUBTITLE_JOBS,
  ...FERRY_JOBS,
  ...RADIO_JOBS,
];
