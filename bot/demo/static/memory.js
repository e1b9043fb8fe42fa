// What this tab keeps across a reload. It stays out of the address, since it can name a real patient.

export const recall = (name) => JSON.parse(sessionStorage.getItem(name));
export const remember = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));
