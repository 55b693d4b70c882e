// Repeated here so that a missing cluster or series keeps the navigation around it.
export { default } from "../not-found";
