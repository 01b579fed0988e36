package results

const MostRows = mostRows
