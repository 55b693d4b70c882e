"use client";

// Repeated here so that a failed page keeps the navigation around it.
export { default } from "../error";
