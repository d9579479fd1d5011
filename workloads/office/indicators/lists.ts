export {
  brokenForms,
  candidateInScope,
  candidatesFromAddress,
  candidatesIn,
  findCandidates,
  notYetFiled,
} from '../../database/indicators/lists.ts';
