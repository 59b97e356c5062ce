onmessage = async ({ data }) => postMessage((await (await fetch(data)).text()).split("\n")[0]);
